"""One way to train a network."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from oralume.models.bundle import MOST_FOCUS
from oralume.models.pixels import SIDE


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Candidate(Part):
    backbone: str
    """A convolutional network, by its name in timm."""
    pretrained: bool = True
    width: float = Field(default=1.0, gt=0, le=1)
    side: int = Field(default=SIDE, ge=32, le=SIDE)
    """MobileNet's width and resolution multipliers."""
    ratio_brightness: float = Field(default=0.0, ge=0)
    """How strongly the pretrained stem starts by seeing the third plane as brightness too."""
    frozen_stages: int = Field(default=0, ge=0)
    thawing_share: float = Field(default=0.0, ge=0, le=1)
    """The share of the steps over which the other stages join in, from the last to the first."""
    cached: bool = False
    """Shows each crop in one fixed way, so that the frozen stages need see it only once."""

    steps: int = Field(default=0, ge=0)
    epochs: int = Field(default=0, ge=0)
    """Given both, training takes the longer."""
    patience: int = Field(default=0, ge=0)
    """Stops after this many epochs without a lower validation loss. At 0 it does not."""
    batch: int = Field(default=16, gt=0)
    balanced: bool = False
    """Draws each class equally often, and each group equally often within its class."""
    other_cameras: bool = True

    optimiser: Literal["adamw", "adam", "rmsprop", "sgd", "adagrad", "adadelta"] = "adamw"
    schedule: Literal["cosine", "constant"] = "cosine"
    learning_rate: float = Field(gt=0)
    trials: int = Field(default=0, ge=0)
    """Of a Bayesian search for the learning rate, within a factor of 30 of the one given."""
    focal_gamma: float = Field(default=0.0, ge=0)
    """At 0 the loss is plain cross-entropy."""
    smoothing: float = Field(default=0.05, ge=0, lt=0.5)

    focus: float = Field(default=1.0, ge=0, le=MOST_FOCUS)
    turns: Literal[1, 2, 4] = 1
    teacher: str = "timm/vit_small_patch14_dinov2.lvd142m"
    imitation: float = Field(default=0.0, ge=0)
    """The weight of matching the teacher's features. At 0 the teacher is not used."""
    familiarity: float = Field(default=0.0, ge=0)
    """The weight of scoring low wherever the teacher finds nothing that negatives lack."""
    rounded_share: float = Field(default=0.0, ge=0, le=1)
    """The share of the steps, at the end, that are taken with the weights rounded to int8."""

    @property
    def as_published(self) -> bool:
        """Whether every pretrained weight is in place, so that the batch statistics hold."""
        return self.pretrained and self.width == 1

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.steps or self.epochs):
            raise ValueError("it needs steps or epochs")
        if self.frozen_stages and not self.as_published:
            raise ValueError("only a pretrained backbone of full width can have frozen_stages")
        if self.cached and (self.imitation or not self.frozen_stages):
            raise ValueError("cached needs frozen_stages, and no imitation")
        if self.imitation and self.side != SIDE:
            raise ValueError(f"imitation needs a side of {SIDE}")
        return self

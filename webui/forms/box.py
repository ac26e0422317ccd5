"""Setting a box up, and getting into it."""

from datetime import datetime
from typing import Any

from flask_babel import lazy_gettext as _
from wtforms import BooleanField, PasswordField, RadioField
from wtforms.validators import DataRequired, EqualTo, Length, ValidationError

from oralume.firmware.calendar import EARLIEST
from oralume.screening.names import tidy
from oralume.webui.forms import base

LEAST_PASSPHRASE = 10
MOMENT = ("day", "month", "year", "hour", "minute")
CREDENTIALS = ("new_passphrase", "again")

_MOST_PASSPHRASE = 200
_WRONG_DATE = _("That is not a real date and time.")


def _pin(label: str, **attributes: Any) -> Any:
    return base.digits(
        label,
        r"\d{4}",
        _("A PIN is 4 digits."),
        type="password",
        value="",
        required=True,
        **attributes,
    )


class Passphrase(base.Form):
    passphrase = PasswordField(
        _("Your passphrase, or the recovery code"),
        [DataRequired(_("Type the passphrase.")), Length(max=_MOST_PASSPHRASE)],
    )


class Pin(base.Form):
    pin = _pin(_("PIN"), **{"data-sent-at": 4})


class NewPin(base.Form):
    pin = _pin(_("New PIN, 4 digits"))


class ForgottenPin(Passphrase, NewPin):
    pass


class NewPassphrase(base.Form):
    new_passphrase = PasswordField(
        _("New passphrase"),
        [
            DataRequired(_("Type the passphrase.")),
            Length(
                LEAST_PASSPHRASE,
                _MOST_PASSPHRASE,
                _("Use at least 10 letters, such as four words."),
            ),
        ],
        [tidy],
    )
    again = PasswordField(
        _("The same again"),
        [EqualTo("new_passphrase", _("The two passphrases differ."))],
        [tidy],
    )


class NewWorker(NewPin, NewPassphrase):
    name = base.text(_("Name"), _("Type the name."))
    supervisor = BooleanField(_("Supervisor"))


class Place(base.Form):
    facility = base.text(_("This health facility"), _("Type the name."))
    refer_to = base.text(_("Hospital for referrals"), _("Type the name."))


class Facility(Place):
    protocol = RadioField(_("What to screen"))


class Moment(base.Form):
    day = base.digits(_("Day"), r"\d{1,2}", _WRONG_DATE)
    month = base.digits(_("Month"), r"\d{1,2}", _WRONG_DATE)
    year = base.digits(_("Year"), r"\d{4}", _WRONG_DATE)
    hour = base.digits(_("Hour, 0 to 23"), r"\d{1,2}", _WRONG_DATE)
    minute = base.digits(_("Minute"), r"\d{1,2}", _WRONG_DATE)
    insisted = BooleanField(_("Yes, this date is right"))

    @classmethod
    def at(cls, moment: datetime) -> Any:
        return cls(data={part: f"{getattr(moment, part):02}" for part in MOMENT})

    def moment(self) -> datetime:
        day, month, year, hour, minute = (int(self.data[part]) for part in MOMENT)
        return datetime(year, month, day, hour, minute).astimezone()

    def validate_minute(self, _field: Any) -> None:
        try:
            if not 0 <= self.moment().year - EARLIEST.year < 100:
                raise ValueError
        except (ValueError, OverflowError):
            raise ValidationError(_WRONG_DATE) from None


class FirstStart(Place, Moment, NewWorker):
    pass

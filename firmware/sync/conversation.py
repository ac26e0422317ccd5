"""Seals the box's requests and acts on the hub's replies, however either travels."""

import uuid
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from oralume import __version__
from oralume.exchange import parcel
from oralume.exchange.messages import News, Reply, Request, Status
from oralume.exchange.seal import Kind, Sealed
from oralume.firmware.clerk import NotAllowed
from oralume.firmware.office import Office
from oralume.firmware.store.cases import NotFound
from oralume.firmware.sync import recovery, room, tie
from oralume.firmware.sync.packing import Batch
from oralume.screening.records import Visit
from oralume.screening.review import Review


class Conversation:
    """Hold the office's `syncing` turn while using one."""

    def __init__(self, office: Office) -> None:
        self._office = office
        self._ledger = office.store.ledger
        if not (found := tie.read(self._ledger)):
            raise NotAllowed("this box is not enrolled with a hub")
        self.tie = found

    def ask(self, batch: Batch, room_bytes: int, with_status: bool) -> Sealed:
        request = Request(
            epoch=self._ledger.epoch(),
            position=self.tie.position,
            notices=batch.notices,
            parcels=batch.parcels,
            pieces=batch.pieces,
            status=self._status() if with_status else None,
            after=self.tie.heard,
            room=room_bytes,
            holding=self._office.shelf.holding(),
        )
        sender = uuid.UUID(self._office.store.box_id).bytes
        return Sealed.of(Kind.REQUEST, sender, self.tie.key, request, bytes(batch.tail))

    def open(self, answer: Sealed) -> tuple[Reply, bytes]:
        return answer.open(self.tie.key, Kind.REPLY, Reply)

    def hear(self, reply: Reply, tail: bytes) -> bool:
        """Returns whether the hub has more to say. A reply older than one heard is passed over."""
        if reply.revoked and reply.position >= self.tie.position:
            self._save(revoked=True)
            self._office.calls.refresh_reviews()
            return False
        if reply.position <= self.tie.position:
            return False
        if reply.position[0] > self.tie.position[0]:
            with self._ledger.transaction():
                self._office.outbox.post_everything()
                self._save(position=reply.position, heard=0)
            return True
        self._acknowledged(reply)
        for news in reply.news:
            self._take(news)
        changed = self._office.shelf.hear(reply, tail, self.tie.signing_key)
        after, up_to = reply.news_span
        self._save(
            position=reply.position,
            heard=max(self.tie.heard, up_to) if after <= self.tie.heard else self.tie.heard,
            last_contact=self._office.calendar.now(),
        )
        return reply.more or changed

    def _acknowledged(self, reply: Reply) -> None:
        outbox, spare = self._office.outbox, []
        with self._ledger.transaction():
            for receipt in reply.noted:
                outbox.noted(receipt)
            for receipt in reply.receipts:
                outbox.received(receipt)
            for progress in reply.progress:
                if progress.refusal:
                    outbox.set_aside(progress.image, progress.refusal)
                elif not progress.whole:
                    outbox.advanced(progress.image, progress.sha256, progress.have)
                elif outbox.is_spare(progress.image):
                    spare.append(progress)
                else:
                    outbox.delivered(progress.image)
        for progress in spare:
            room.confirmed(self._office, progress)

    def _take(self, news: News) -> None:
        try:
            if news.notice:
                recovery.hear(self._office, news.notice)
            if news.parcel:
                recovery.adopt(self._office, parcel.read(news.parcel))
            if news.review:
                self._file(parcel.REVIEW.validate_python(news.review))
            if news.wanted:
                with self._ledger.transaction(), suppress(NotFound):
                    self._office.outbox.post(self._office.cases.get(news.wanted))
        except (parcel.BadParcel, ValidationError) as error:
            # Passing over it could drop a specialist's "urgent", so it is asked for again.
            raise NotAllowed("the hub's news cannot be read: upgrade this box") from error

    def _file(self, review: Review) -> None:
        ledger = self._ledger
        with ledger.transaction():
            visit = ledger.get(Visit, review.visit_id)
            if visit and not ledger.get(Review, review.stamp.id):
                stamp = replace(self._office.clerk.stamp(review.stamp.id), worker_id=None)
                ledger.add(replace(review, stamp=stamp))
                self._office.calls.refresh(visit.person_id)

    def _status(self) -> Status:
        office, tested = self._office, self._ledger.fact("self_test") or {}
        models, shadow, faults = office.shelf.report()
        return Status(
            software=__version__,
            unsent=office.outbox.unsent(),
            set_aside=len(office.outbox.troubles()),
            free_mb=office.space.free_mb(),
            self_test_day=tested.get("day"),
            self_test_failed=tested.get("failed", []),
            models=models,
            shadow=shadow,
            model_faults=faults,
        )

    def _save(self, **changes: object) -> None:
        self.tie = self.tie.model_copy(update=changes)
        tie.save(self._ledger, self.tie)

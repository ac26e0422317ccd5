"""`oralume check`."""

from pathlib import Path

from oralume.cli.progress import watched
from oralume.cli.report import report
from oralume.cli.unlocking import unlocked
from oralume.firmware.store import check as checking
from oralume.firmware.store.errors import DamagedError


def check(data: Path, as_json: bool, passphrase: str | None) -> int:
    try:
        with unlocked(data, passphrase) as store:
            found, simulated = checking.check(store, watched("Checking")), store.simulated
    except DamagedError as error:
        found, simulated = checking.Report(problems=[str(error)]), None
    whole = f"{len(found.visits)} finished, {len(found.unfinished)} unfinished"
    return report(data, vars(found), simulated, whole, as_json)

"""Reads a run's event file with TensorBoard's own reader, and compares it with metrics.jsonl."""

import json
import math
import sys
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

FIELDS = {"loss/policy": "policy_loss", "loss/value": "value_loss", "strength/rating": "rating"}


def check(run: Path) -> None:
    lines = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    events = EventAccumulator(str(run))
    events.Reload()
    for tag, field in FIELDS.items():
        expected = [line for line in lines if field in line]
        assert expected, f"the run has no {field}"
        for scalar, line in zip(events.Scalars(tag), expected, strict=True):
            assert scalar.step == line["generation"], tag
            assert math.isclose(scalar.value, line[field], rel_tol=1e-5), tag
    print(f"TensorBoard reads all {len(lines)} generations of {run}")


if __name__ == "__main__":
    check(Path(sys.argv[1]))

import statistics
import tempfile
from pathlib import Path

from benchmarks.selector_quality import SEVEN, added_intents, f1_by_intent
from benchmarks.selector_quality.reviewer import corrections

print("| F1 |", " | ".join(SEVEN), "| mean |")
for name in ("held_out", "tuning", "more_tuning"):
    scores = f1_by_intent(name).values()
    print(f"| {name} |", " | ".join(f"{score:.2f}" for score in scores), f"| {statistics.mean(scores):.3f} |")
print("Added intents: found in {:.0%} of their sentences, and in {:.0%} of others.".format(*added_intents()))
with tempfile.TemporaryDirectory() as scratch:
    for seed in range(1, 9):
        before, after = corrections(Path(scratch, f"{seed}.gstudio"), seed)
        print(f"Reviewer {seed}: {before} corrections, and {after} after 50 decisions ({after / before:.0%}).")

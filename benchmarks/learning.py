"""Learn unattended from ten seeds a label, and score the spans in held-out text. The learner sees no gold spans.

    python benchmarks/learning.py --train esp.train esp.testa --test esp.testb

`--ablate` runs it again without each part in turn.
"""

import argparse
import tempfile
from pathlib import Path

from rounds import frequent_terms

from patternlearn import Project, Settings, read_documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--train", nargs="+", type=Path, required=True)
    parser.add_argument("--test", nargs="+", type=Path, required=True)
    parser.add_argument("--pipeline")
    parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE")
    parser.add_argument("--ablate", action="store_true")
    arguments = parser.parse_args()
    train, test = (read_documents(*files).documents for files in (arguments.train, arguments.test))
    settings = Settings.preset("default").changed(**dict(change.split("=") for change in arguments.set))
    variants: dict[str, dict[str, object]] = {"Everything": {}}
    if arguments.ablate:
        variants |= {f"Without {view}": {"views": [v for v in settings.views if v != view]} for view in settings.views}
    with tempfile.TemporaryDirectory() as folder:
        texts = [document.text for document in train]
        project = Project.create(folder, texts, frequent_terms(train), settings=settings, pipeline=arguments.pipeline)
        print("Seeds alone", project.evaluate(test)[0].f1, flush=True)
        for title, changes in variants.items():
            project.configure(**settings.model_dump() | changes)
            project.learn()
            whole, rules = (project.evaluate(test, rules_only=only)[0].f1 for only in (False, True))
            print(title, whole, "rules only", rules, flush=True)
            project.undo()


if __name__ == "__main__":
    main()

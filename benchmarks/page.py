"""The page of `hotctx view` on labelled sessions, in Chromium: `python -m benchmarks.page FOLDER`.

FOLDER is as for `history_quality`. Each decision is typed into the page's search. Then the sessions are repeated to
make pages of 300 and of 3,000, which are timed.
"""

import argparse
import itertools
import json
import statistics
import tempfile
from pathlib import Path

from benchmarks.history_quality import import_into
from hotctx.project.identity import Project
from hotctx.service import view
from hotctx.service.view import content
from tests.support import browser
from tests.support.sandbox import Sandbox

TIMED_QUERIES = 20
# Its time includes the layout, which reading a height forces.
SEARCH = """text => {
    const query = document.getElementById("query"), began = performance.now();
    query.value = text;
    query.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
    document.body.offsetHeight;
    const ms = performance.now() - began, rows = [...document.querySelectorAll("#sessions details")];
    return {ms, commands: rows.slice(0, 3).map(row => row.querySelector("code").textContent).join()};
}"""
OPENING = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"


def decisions(folder):
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        with (folder / "data" / f"{label['name']}.jsonl").open() as file:
            ids = {record.get("sessionId") for record in map(json.loads, file)} - {None}
        yield from ((decision["text"], ids) for decision in label["decisions"])


def repeated(shown, said, count):
    sizes = itertools.accumulate(sum(len(text) for _, text in each) for each in itertools.cycle(said))
    quoted = sum(size <= content.MAX_SAID_CHARS for size in itertools.islice(sizes, count))
    sessions = sorted(itertools.islice(itertools.cycle(shown["sessions"]), count), key=lambda each: -each["at"])
    return {**shown, "sessions": sessions, "quoted": quoted}, list(itertools.islice(itertools.cycle(said), quoted))


def measure(user, labelled):
    path = Path(user.run("view").stdout.strip())
    with browser.chromium() as chromium:
        with browser.visit(chromium, path) as page:
            found = [(page.evaluate(SEARCH, text)["commands"], ids) for text, ids in labelled]
        share = statistics.mean(any(each in commands for each in ids) for commands, ids in found)
        print(f"The right session is in the first three for {share:.1%} of {len(found)} decisions.")
        gathered = content.gather(Project(str(user.home)))
        for count in (300, 3000):
            shown, said = repeated(*gathered, count)
            path.write_text(view.render(shown, said))
            with browser.visit(chromium, path) as page:
                opening = page.evaluate(OPENING)
                first, *later = (page.evaluate(SEARCH, text)["ms"] for text, _ in labelled[:TIMED_QUERIES])
            print(
                f"{count} sessions, {len(said)} with what was said: {path.stat().st_size / 1e6:.1f} MB, loads in "
                f"{opening:.0f} ms, first search {first:.0f} ms, later ones {statistics.median(later):.0f} ms."
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        user = Sandbox(temporary)
        import_into(user, folder)
        measure(user, list(decisions(folder)))


if __name__ == "__main__":
    main()

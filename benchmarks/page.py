"""The page of `hotctx view` on labelled sessions, in Chromium: `python -m benchmarks.page FOLDER`.

FOLDER is as for `history_quality`. Some of the decisions, and a few words of more, go into the page's search and into
that of `hotctx search`. Then the sessions are repeated to make pages of 300 and of 3,000, which are timed.
"""

import argparse
import itertools
import json
import statistics
import tempfile
from pathlib import Path

from benchmarks.history_quality import import_into
from hotctx.history import archive
from hotctx.project.identity import Project
from hotctx.service import view
from hotctx.service.view import content, shelf
from tests.support import browser
from tests.support.sandbox import Sandbox

TIMED_QUERIES = 10
# Its time includes the layout, which reading a height forces.
SEARCH = """text => {
    const query = document.getElementById("query"), began = performance.now();
    query.value = text;
    query.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
    document.body.offsetHeight;
    const ms = performance.now() - began;
    return {ms, ids: state.found.slice(0, 3).map(hit => hit.document.briefCommand.split(" ").at(-1))};
}"""
OPENING = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"


def decisions(folder):
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        with (folder / "data" / f"{label['name']}.jsonl").open() as file:
            ids = {record.get("sessionId") for record in map(json.loads, file)} - {None}
        yield from ((decision["text"], ids) for decision in label["decisions"])


def repeated(shown, briefs, said, count):
    sizes = itertools.accumulate(sum(len(text) for _, text in each) for each in itertools.cycle(said))
    quoted = sum(size <= content.MAX_SAID_CHARS for size in itertools.islice(sizes, count))
    sessions = sorted(itertools.islice(itertools.cycle(shown["sessions"]), count), key=lambda each: -each["at"])
    room = itertools.accumulate(map(len, itertools.cycle(briefs)))
    kept = sum(size <= shelf.MAX_CHARS for size in itertools.islice(room, count))
    briefs = list(itertools.islice(itertools.cycle(briefs), max(kept, len(briefs))))
    return (
        {**shown, "sessions": sessions, "quoted": quoted},
        briefs,
        list(itertools.islice(itertools.cycle(said), quoted)),
    )


def few_words(text):
    words = text.split()
    return " ".join(sorted(sorted(words, key=len)[-3:], key=words.index))


def compare(page, title, labelled):
    on_page, by_command, agreed = [], [], []
    for text, ids in labelled:
        shown = page.evaluate(SEARCH, text)["ids"]
        hits = archive.search(None, text, 10)
        found = list(dict.fromkeys(hit.session.session_id for hit in hits if hit.session))[:3]
        on_page.append(not ids.isdisjoint(shown))
        by_command.append(not ids.isdisjoint(found))
        agreed.append(not found or found[0] in shown)
    print(
        f"{title}, {len(labelled)}: the right session is in the first three for {statistics.mean(on_page):.1%} on the "
        f"page and {statistics.mean(by_command):.1%} by the command, whose first is in the page's three for "
        f"{statistics.mean(agreed):.1%}."
    )


def measure(user, labelled):
    path = Path(user.run("view").stdout.strip())
    with browser.chromium() as chromium:
        with browser.visit(chromium, path) as page:
            compare(page, "Whole decisions", labelled[::5])  # The command takes long over so many words.
            compare(page, "Their three longest words", [(few_words(text), ids) for text, ids in labelled])
        gathered = content.gather(Project(str(user.home)))
        for count in (300, 3000):
            shown, briefs, said = repeated(*gathered, count)
            path.write_text(view.render(shown, briefs, said))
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
        measure(user, list(decisions(folder))[::4])


if __name__ == "__main__":
    main()

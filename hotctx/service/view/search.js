// Finding texts by their words. Nothing here touches the page.

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const WORDS = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const MAX_WORDS = 24;

const unaccented = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
const fold = (text) => text.toLowerCase().replace(/[^\0-\x7f]+/g, unaccented); // Normalizing all of it is slow.

// So that "retrying" finds "retry" and "retries".
const stem = (word) => word.replace(/(?<=\p{L}{4})(ying|ies|ied|ing|ed|es|s|e|y)$/u, "");

class Query {
  constructor(text, commonWords) {
    const words = [];
    for (const [word, unspaced] of fold(text).matchAll(WORDS)) {
      // Where a script has no spaces, each pair of characters stands for a word.
      const chars = [...word];
      words.push(...(unspaced && chars.length > 2 ? chars.slice(1).map((char, i) => chars[i] + char) : [word]));
    }
    const telling = words.filter((word) => !commonWords.includes(word));
    const stems = [...new Set((telling.length ? telling : words).map(stem))].slice(0, MAX_WORDS);
    // A word is found by its start. A query of signs alone is looked for as it is.
    const sources = stems.map((each) => (/^[a-z]/.test(each) ? `(?<![a-z])${each}` : each));
    if (!words.length && text.trim()) sources.push(text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.patterns = sources.map((source) => new RegExp(source));
    this.isEmpty = !sources.length;
  }

  // Whether a text has every word.
  fits(text) {
    const folded = this.isEmpty ? "" : fold(text);
    return this.patterns.every((pattern) => pattern.test(folded));
  }

  // The start and end of each word of a text that was looked for, in order.
  marks(text) {
    const marks = [];
    for (const { 0: word, 1: unspaced, index } of this.isEmpty ? [] : text.matchAll(WORDS)) {
      const covered = this.patterns.map((pattern) => pattern.exec(fold(word))).filter(Boolean);
      if (!covered.length) continue;
      const start = unspaced ? Math.min(...covered.map((each) => each.index)) : 0;
      const end = unspaced ? Math.max(...covered.map((each) => each.index + each[0].length)) : word.length;
      marks.push([index + start, index + end]);
    }
    return marks;
  }

  // Each document has `folded`: its passages, folded, one on a line. Those with every word are given, or else those
  // with at least half. The best has the rarest words together in one passage, and `line` says in which.
  rank(documents) {
    const held = documents.map(({ folded }) => this.patterns.filter((pattern) => pattern.test(folded)));
    const holders = (pattern) => held.filter((each) => each.includes(pattern)).length;
    const weights = new Map(this.patterns.map((each) => [each, Math.log(1 + documents.length / (holders(each) || 1))]));
    const isExact = held.some((each) => each.length === this.patterns.length);
    const least = isExact ? this.patterns.length : this.patterns.length / 2;
    const hits = documents.flatMap((document, i) =>
      held[i].length >= least ? [{ document, ...bestPassage(document.folded, held[i], weights) }] : [],
    );
    return { isExact, hits: hits.sort((a, b) => b.score - a.score) };
  }
}

function bestPassage(folded, patterns, weights) {
  const most = patterns.reduce((sum, pattern) => sum + weights.get(pattern), 0);
  let best = { score: 0, line: 0 };
  for (const [line, passage] of folded.split("\n").entries()) {
    const score = patterns.reduce((sum, pattern) => sum + (pattern.test(passage) ? weights.get(pattern) : 0), 0);
    if (score > best.score) best = { score, line };
    if (score === most) break;
  }
  return best;
}

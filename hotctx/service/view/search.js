// Finding texts by their words, as `hotctx search` does: exact names and phrases first. Nothing here touches the page.

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const WORDS = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+(?:(?:\\+\\+|#)(?!\\w))?`, "gu");
const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;
const START = "(?<![a-z0-9])", END = "(?![a-z0-9])";
const ENDINGS = "(?:[eyi]?(?:s|es|ed|ing|ings|ions?|ations?|ments?|ly|ers?|ors?)?)";
const MAX_WORDS = 24;

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const unaccented = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
const lowered = (text) => text.toLowerCase().replace(/[^\0-\x7f]+/g, unaccented); // Normalizing all of it is slow.

// What is searched. Each line also has the parts of its names, so that "shipping" finds `parseShippingLabel`.
function fold(text) {
  const withParts = (line) => [line, ...(line.match(/\b\w*?[a-z\d][A-Z]\w*/g) ?? []).map((name) => name.replace(HUMP, " "))];
  return lowered(text.split("\n").map((line) => withParts(line).join(" ")).join("\n"));
}

// A pattern for a word with any of its English endings, so that "added" finds "add", and "retrying" finds "retries".
function forms(word) {
  if (!/^[a-z0-9]/.test(word)) return escaped(word);
  if (!/^[a-z]{3,}$/.test(word)) return START + escaped(word) + (word.length === 1 ? "(?![a-z0-9+#])" : END);
  const bare = word
    .replace(/(?<=[aeiouy].*[^isu])s$/, "")
    .replace(/(?<=[aeiouy].+|..[iy])(?:ing|(?<!e)ed)$|(?<=.{5})(?:ion|ment|ly)$/, "");
  const root = bare.replace(/(?<=.{2})(?:ie|[eyi])$/, "").replace(/(?<=.{2}([^aeiou]))\1$/, "");
  // A short root is another word with most endings, and without its vowel, as "rat" of "rate" is.
  const short = /[^xszh]e$|[yi]$/.test(bare) ? "(?:[eyi]s?|i?e[sd]|y?ing)" : "(?:e?[sd]?|ing)";
  return `${START}${root}${root.at(-1)}?${root.length > 3 ? ENDINGS : short}${END}`;
}

class Query {
  // `isKnown` says whether any text has a pattern. A last word that none has is taken to be half typed.
  constructor(text, commonWords, isKnown = () => true) {
    const typed = lowered(text.trim()), words = [];
    for (const [word, unspaced] of typed.matchAll(WORDS)) {
      // Where a script has no spaces, each pair of characters stands for a word.
      const chars = [...word];
      words.push(...(unspaced && chars.length > 2 ? chars.slice(1).map((char, i) => chars[i] + char) : [word]));
    }
    const telling = words.filter((word) => !commonWords.includes(word) && !/^[dmst]$/.test(word));
    const wanted = [...new Set(telling.length ? telling : words)].slice(0, MAX_WORDS);
    this.patterns = wanted.map((word) => new RegExp(forms(word)));
    if (/^[a-z]+$/.test(wanted.at(-1) ?? "") && !isKnown(this.patterns.at(-1))) {
      this.patterns[wanted.length - 1] = new RegExp(START + wanted.at(-1));
    }
    if (!words.length && typed) this.patterns.push(new RegExp(escaped(typed))); // Signs alone are looked for as they are.
    this.isEmpty = !this.patterns.length;
    // A passage ranks above all that meet fewer of these: the words in their order, and each name as it is spelt.
    const phrase = words.slice(0, MAX_WORDS).map(forms);
    const names = typed.match(/(?:--?|[.#])\w[\w./-]*\b|\w+(?:[_./-]\w+)+/g) ?? [];
    const exact = names.slice(0, MAX_WORDS).map((name) => (/^\w/.test(name) ? START : "") + escaped(name) + END);
    this.tiers = [...(words.length > 1 ? [phrase.join("[^a-z0-9]{0,4}")] : []), ...exact].map((each) => new RegExp(each));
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
      const folded = fold(word), covered = this.patterns.map((pattern) => pattern.exec(folded)).filter(Boolean);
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
      held[i].length >= least ? [{ document, ...this.bestPassage(document.folded, held[i], weights) }] : [],
    );
    return { isExact, hits: hits.sort((a, b) => b.tier - a.tier || b.score - a.score || b.count - a.count) };
  }

  // `count` is how many passages are as good.
  bestPassage(folded, patterns, weights) {
    const tiers = this.tiers.filter((each) => each.test(folded));
    let best = { tier: 0, score: 0, line: 0, count: 0 };
    for (const [line, passage] of folded.split("\n").entries()) {
      const score = patterns.reduce((sum, pattern) => sum + (pattern.test(passage) ? weights.get(pattern) : 0), 0);
      const tier = score && tiers.filter((each) => each.test(passage)).length;
      const lead = tier - best.tier || score - best.score;
      if (lead > 0) best = { tier, score, line, count: 0 };
      if (lead >= 0) best.count++;
    }
    return best;
  }
}

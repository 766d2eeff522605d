// Finding pages and clusters by name, whatever the case, accents, width, kana, ending or a slip of the finger.

const LETTER_FORMS = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ" };

function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?![\u3099\u309a])\p{Mn}/gu, "")
    .replace(/[ßøłđıæœς]/g, (letter) => LETTER_FORMS[letter])
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

const wordsOf = (text) => folded(text).match(/[\p{L}\p{N}\p{M}+#]+/gu) ?? [];
const rootOf = (word) => word.replace(/(?<=...)(ies|es|s|ing|ed|y|e)$/, "");

/** Whether so many insertions, deletions, changes or swaps make one word of the other. */
function isNear(a, b, edits) {
  if (Math.abs(a.length - b.length) > edits) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  if (same === a.length && same === b.length) return true;
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  const skips = [[1, 1], [1, 0], [0, 1], ...(isSwap ? [[2, 2]] : [])];
  return edits > 0 && skips.some(([x, y]) => isNear(a.slice(same + x), b.slice(same + y), edits - 1));
}

let findable;

function entryOf(thing, names, others) {
  const words = names.map(wordsOf);
  const joined = words.map((each) => each.join(""));
  return { thing, words: words.flat(), joined, named: joined.join(" "), others: wordsOf(others.join(" ")).join(" ") };
}

/** The best fits first, and of equal ones the most central. */
function find(text) {
  findable ??= [
    ...wiki.pages.map((page) => entryOf(page, [page.title, ...page.aliases], [page.path, ...page.tags])),
    ...wiki.clusters.map((cluster) => entryOf(cluster, [cluster.name], [])),
  ];
  const words = wordsOf(text);
  const [whole, roots] = [words.join(""), words.map(rootOf)];
  const slips = (word) => (word.length < 4 ? 0 : word.length < 9 ? 1 : 2);
  const tests = [
    ({ thing, joined }) => thing.title === text || thing.path === text || (whole && joined.includes(whole)),
    ({ joined }) => whole && joined.some((name) => rootOf(name) === rootOf(whole)),
    ({ joined }) => whole && joined.some((name) => name.startsWith(whole)),
    ({ named }) => whole && roots.every((root) => named.includes(root)),
    ({ joined }) => whole && joined.some((name) => isNear(whole, name, slips(whole))),
    ({ named, others }) => whole && roots.every((root) => named.includes(root) || others.includes(root)),
    (entry) =>
      whole &&
      words.every(
        (word, place) =>
          entry.named.includes(roots[place]) || entry.words.some((own) => isNear(word, own, slips(word))),
      ),
  ];
  const ranks = tests.map(() => []);
  for (const entry of findable) ranks[tests.findIndex((test) => test(entry))]?.push(entry.thing);
  return ranks.flat();
}

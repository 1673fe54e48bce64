// What the theme has no option for.

// Returns a pattern for the query as a phrase, and one for each of its words, with any ending.
function patternsOf(query) {
  const words = query.toLowerCase().match(/\p{sc=Han}+|[^\p{sc=Han}\P{L}]+\d*|\d+/gu) ?? [];
  const roots = words.filter((word) => !stopwords.has(word)).map((word) => {
    let root = new Stemmer().stemWord(word);
    while (!word.startsWith(root)) root = root.slice(0, -1); // the stem of "penalty" is "penalti"
    return root;
  });
  const pattern = (text) => new RegExp(/^[a-z]/.test(text) ? `(?<![a-z])${text}` : text, "gi");
  return [roots.join("[a-z]*.?"), ...roots].map(pattern);
}

const count = (text, pattern) => text.match(pattern)?.length ?? 0;
const articleOf = (html) => new DOMParser().parseFromString(html, "text/html").querySelector("article");

// 1. A search lists first the pages whose title has all the words, then lessons with such a section.
// Among equals, a page counts for more, the more often it has the phrase. Sphinx's index has no
// counts, but its excerpts need the pages anyway.
function rankByMentions([phrase, ...words]) {
  const search = Search.query;
  Search.query = async (query) => {
    const pages = new Set(Search._performSearch(...Search._parseQuery(query)).map(([page]) => page));
    const articles = {};
    await Promise.allSettled([...pages].map(async (page) => {
      articles[page] = articleOf(await (await fetch(`${page}.html`)).text());
    }));
    Scorer.score = ([page, title, anchor, , , , kind]) => {
      if (kind === "object") return title.match(/^[a-z_.]+\.(\w+)$/)?.[1] === query ? 1e6 : 0;
      const text = articles[page]?.textContent ?? "";
      const headings = [...(articles[page]?.querySelectorAll("h2") ?? [])];
      const hasAllWords = (heading) => words.every((word) => count(heading, word));
      const isSubject = !anchor && hasAllWords(title);
      const teachesIt = /\/\d\d_/.test(page) && headings.some(({ textContent }) => hasAllWords(textContent));
      const rarestWord = Math.min(...words.map((word) => count(text, word)));
      return 1e4 * isSubject + 1e3 * teachesIt + count(text, phrase) + rarestWord / 1e3;
    };
    search(query);
  };
}

// 2. A result quotes the passage with the words that were found, and opens at them.
function quoteThePassage(patterns) {
  const worth = ({ textContent, tagName }) =>
    patterns.filter((pattern) => count(textContent, pattern)).length - (tagName === "PRE") / 2;
  Search.makeSearchSummary = (html, _, anchor) => {
    const article = articleOf(html);
    const part = article.ownerDocument.getElementById(anchor.slice(1)) ?? article;
    const [best] = [...part.querySelectorAll("tr, pre, dt, p:not(tr *)")].sort((a, b) => worth(b) - worth(a));
    const summary = Object.assign(document.createElement("p"), { className: "context" });
    if (best) summary.append(...excerpt(best, patterns));
    MathJax.startup.promise.then(() => MathJax.typesetPromise([summary]));
    return summary;
  };
}

// Cuts around the first pattern that is found. A formula counts as one character, so it stays whole.
function excerpt(passage, patterns) {
  const MARK = "\uFFFC";
  const formulas = [...passage.querySelectorAll(".math")];
  for (const formula of formulas) formula.replaceWith(MARK);
  const text = passage.textContent.trim();
  const found = patterns.map((pattern) => text.search(pattern)).find((place) => place >= 0) ?? 0;
  const start = Math.max(found - 120, 0);
  const shown = (start ? "…" : "") + text.slice(start, start + 240) + (text.length > start + 240 ? "…" : "");
  const skipped = text.slice(0, start).split(MARK).length - 1;
  return shown.split(MARK).flatMap((piece, i) => (i ? [formulas[skipped + i - 1], piece] : [piece]));
}

// Sphinx highlights them only on pages without its search script, which the theme loads everywhere.
function passWordsToResults(results, words) {
  new MutationObserver(() => {
    for (const link of results.querySelectorAll("li a")) {
      link.search = new URLSearchParams({ highlight: words });
    }
  }).observe(results, { childList: true, subtree: true });
}

async function showWords() {
  await MathJax.startup.promise; // a highlight inside a formula's source would break it
  localStorage.removeItem("sphinx_highlight_terms"); // the address has the words of this link
  SphinxHighlight.highlightSearchWords();
  await new Promise((resolve) => setTimeout(resolve, 50)); // Sphinx marks them after 10 ms
  if (location.hash) return;

  const marks = [...document.querySelectorAll("article .highlighted:not(mjx-container *)")];
  const wordsBeside = (mark) => {
    const near = mark.parentElement.querySelectorAll(".highlighted");
    return new Set([...near].map((each) => each.textContent.toLowerCase())).size;
  };
  const [best] = marks.sort((a, b) => wordsBeside(b) - wordsBeside(a));
  best?.closest("details")?.setAttribute("open", "");
  best?.scrollIntoView({ block: "center", behavior: "instant" });
}

document.addEventListener("DOMContentLoaded", () => {
  const query = new URLSearchParams(location.search);
  const results = document.getElementById("search-results");
  if (results && query.has("q")) {
    const words = splitQuery(query.get("q").toLowerCase()).filter((word) => !stopwords.has(word));
    rankByMentions(patternsOf(query.get("q")));
    quoteThePassage(patternsOf(query.get("q")));
    passWordsToResults(results, words.join(" "));
  }
  if (query.has("highlight")) addEventListener("load", showWords);
});

// 3. On a phone, the drawer of contents closes when one of its sections is chosen.
document.addEventListener("click", (event) => {
  event.target.closest("a[href^='#']")?.closest("dialog")?.close();
});

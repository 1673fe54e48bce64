// What the theme has no option for.

// 1. A search result quotes the words that were found, and opens at them.
function quoteThePhrase(phrase) {
  const summarise = Search.makeSearchSummary; // quotes around the last keyword that it finds
  Search.makeSearchSummary = (html, keywords, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelector(".onlyprint")?.remove(); // the theme's hidden list of headings
    return summarise(page.body.outerHTML, [...keywords, phrase], anchor);
  };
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
  await window.MathJax?.startup?.promise; // a highlight inside a formula's source would break it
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
    quoteThePhrase(words.join(" "));
    passWordsToResults(results, words.join(" "));
  }
  if (query.has("highlight")) addEventListener("load", showWords);
});

// 2. On a phone, the drawer of contents closes when one of its sections is chosen.
document.addEventListener("click", (event) => {
  event.target.closest("a[href^='#']")?.closest("dialog")?.close();
});

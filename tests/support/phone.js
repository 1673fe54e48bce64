// Uses a page of the site as a reader would, and returns what she could not read at its width.
async () => {
  const faults = new Set();
  const main = document.querySelector(".bd-article-container");
  const until = async (isSo) => {
    for (const start = Date.now(); !isSo(); await new Promise((resolve) => setTimeout(resolve, 2))) {
      if (Date.now() - start > 120_000) throw new Error(`${location.pathname} never reached ${isSo}`);
    }
  };

  const scrolls = (box) => getComputedStyle(box).overflowX !== "visible" && box.scrollWidth > box.clientWidth + 1;
  const showsThatItScrolls = (box) => getComputedStyle(box, "::before").content.includes("→");
  const holdsNumbers = (box) => {
    const texts = [...box.querySelectorAll(":scope > table td")].map((cell) => cell.innerText.trim());
    return texts.filter((text) => /\d/.test(text)).length > texts.filter(Boolean).length / 2;
  };
  const isCramped = (cell) => {
    const text = new Range();
    text.selectNodeContents(cell);
    const { width, height } = text.getBoundingClientRect();
    const em = parseFloat(getComputedStyle(cell).fontSize);
    return width < 3 * em && height > 4 * em;
  };

  function inspect(element, mayPassTheEdge = false) {
    if (element.matches("mjx-assistive-mml, .visually-hidden, .sr-only")) return; // for screen readers
    if (getComputedStyle(element).display === "none") return;
    const say = (fault) => faults.add(`${fault}: <${element.localName}> ${element.textContent.trim().slice(0, 60)}`);
    const { left, right, width } = element.getBoundingClientRect();
    if (scrolls(element)) {
      mayPassTheEdge = true;
      if (!holdsNumbers(element)) say("cut off");
      else if (!showsThatItScrolls(element)) say("scrolls with no sign");
    } else if (!mayPassTheEdge && width && (left < -1 || Math.max(right, left + element.scrollWidth) > innerWidth + 1)) {
      say("beyond the edge");
    }
    if (element.matches("td, th") && isCramped(element)) say("cramped");
    if (element.matches(".math") && (!element.querySelector("svg") || element.querySelector("merror"))) say("raw TeX");
    if (element.matches("mjx-container > svg") && width < 0.9 * element.width.baseVal.value - 1) {
      faults.add(`shrunk: ${element.parentElement.textContent}`);
    }
    if (element.matches("mjx-container[display]:has([data-mjx-linebox])")) {
      if (element.querySelector("g").getBoundingClientRect().width < 0.4 * innerWidth) say("broken into scraps");
    }
    if (!element.matches("svg")) for (const child of element.children) inspect(child, mayPassTheEdge);
  }

  for (const folded of main.querySelectorAll("details")) folded.open = true;
  for (const button of main.querySelectorAll("[data-slider] button")) button.click();
  await until(() => !main.querySelector("[data-slider] button:disabled"));
  inspect(main);

  const quiz = main.querySelector(".quiz");
  Math.random = () => 0; // the same draws on every run
  for (let step = quiz?.querySelector(".start"); step; step = quiz.querySelector(".next:not([hidden])")) {
    step.click();
    await until(() => quiz.querySelector(".question:not([hidden]) :enabled") && !quiz.querySelector(".feedback *"));
    quiz.querySelector("input").value = "-98765"; // a wrong answer has the longest feedback
    quiz.querySelector(".choices button, form button").click();
    await window.MathJax?.typesetPromise([]); // after all that was asked of it
    inspect(quiz);
  }

  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  for (const { name } of performance.getEntriesByType("resource")) {
    if (!name.startsWith(location.origin)) faults.add(`fetches ${name}`);
  }
  return [...faults];
}

// Runs quiz.html as helpers/quiz/practice.py runs the notebook's quiz.
// A question's draws, written by lesson_files.py, are fetched when it is asked.

// Reads 0.25, 1/4 or 25%, also in full-width characters. Anything else gives NaN.
function readNumber(typed) {
  const text = typed.normalize("NFKC").replaceAll("−", "-").replaceAll("。", ".").trim();
  const [, top, bottom = 1, percent] = text.match(/^([-+\d.e]+)(?:\s*\/\s*(\d+))?\s*(%)?$/i) ?? [];
  return top / bottom / (percent ? 100 : 1);
}

function shuffled(items) {
  const keyed = items.map((item) => [Math.random(), item]);
  return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
}

// As on the rest of the page. A browser would not break a long formula.
function layOut(...parts) {
  parts.forEach(fitTables);
  for (const row of parts.flatMap((part) => [...part.querySelectorAll("math > mrow:only-child")])) {
    row.replaceWith(...row.childNodes); // MathJax breaks a formula in a line only at its top level
  }
  MathJax.typesetPromise(parts);
}

function startQuiz(quiz) {
  const part = (selector) => quiz.querySelector(selector);
  const say = (line, values) => {
    line.textContent = line.dataset.text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  };
  const [form, input, next] = ["form", "input", ".next"].map(part);
  const starts = [...quiz.querySelectorAll(".start")];
  const unseen = {}; // each question's draws: none comes again until all have come
  let round, asked, right, draw;

  const offer = (buttons) => {
    for (const button of [...starts, next]) button.hidden = !buttons.includes(button);
  };
  const setOpen = (isOpen) => {
    for (const control of quiz.querySelectorAll(".question :is(button, input)")) control.disabled = !isOpen;
  };

  async function deal(address) {
    if (!unseen[address]?.length) unseen[address] = shuffled(await (await fetch(address)).json());
    return unseen[address].pop();
  }

  async function ask(button) {
    offer([]);
    part(".failed").hidden = true;
    try {
      draw = await deal(round[asked]);
    } catch {
      part(".failed").hidden = false;
      return offer(button === next ? [next] : starts);
    }
    say(part(".place"), { number: asked + 1, count: round.length });
    part(".stem").innerHTML = draw.stem;
    part(".feedback").innerHTML = input.value = "";
    form.hidden = draw.tolerance === null;
    part(".choices").replaceChildren(...(form.hidden ? draw.replies.map(choice) : []));
    setOpen(true);
    part(".question").hidden = false;
    layOut(part(".stem"), part(".choices"));
    part(".question").focus({ preventScroll: true });
    quiz.scrollIntoView({ block: "start", behavior: "instant" });
  }

  function choice(reply, place) {
    const button = document.createElement("button");
    button.innerHTML = `<b>${String.fromCharCode(65 + place)}</b><span>${reply.text}</span>`;
    button.onclick = () => {
      button.className = reply.isRight ? "right" : "wrong";
      mark(reply);
    };
    return button;
  }

  function mark(reply) {
    setOpen(false);
    asked += 1;
    right += reply.isRight;
    part(".feedback").innerHTML = reply.feedback;
    part(".feedback .typed")?.append(input.value);
    layOut(part(".feedback"));
    say(part(".score"), { right, asked });
    offer(asked < round.length ? [next] : starts);
    part(".steps button:not([hidden])").focus({ preventScroll: true });
    part(".feedback").scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const given = readNumber(input.value);
    const isNear = ({ value }) => Math.abs(given - value) - draw.tolerance < 5e-10; // the edge counts
    part(".unread").hidden = Number.isFinite(given);
    if (Number.isFinite(given)) mark(draw.replies.find(isNear) ?? draw.other);
  };
  // The page scrolls after a click, so the second of a double click would hit another button.
  quiz.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  next.onclick = () => ask(next);
  for (const start of starts) {
    start.onclick = () => {
      round = shuffled(JSON.parse(start.dataset.questions)).slice(0, start.dataset.count);
      asked = right = 0;
      part(".score").textContent = "";
      ask(start);
    };
  }
}

document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(".quiz").forEach(startQuiz));

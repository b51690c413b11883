"use strict";

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The controls are kept in the history, so that they are as they were after the browser's Back.
function remember(changes) {
  history.replaceState({ ...history.state, ...changes }, "");
}

// Pictures

for (const button of document.querySelectorAll(".enlarge")) {
  button.onclick = () => {
    const dialog = document.querySelector("dialog");
    const small = button.firstElementChild;
    const width = Math.max(small.naturalWidth, Math.min(1.5 * small.width, 0.9 * innerWidth));
    dialog.querySelector("img")?.remove();
    dialog.append(element("img", { src: small.src, alt: small.alt, width }));
    dialog.showModal();
  };
}

// Text that is set in columns shrinks to fit a narrow screen, before it wraps.
for (const text of document.querySelectorAll("pre")) {
  const widest = text.textContent.split("\n").reduce((most, line) => Math.max(most, line.length), 1);
  text.style.setProperty("--columns", widest);
}

// The steps of a version space

function startStepper(slider) {
  const steps = document.querySelectorAll("#steps pre");
  function show(wanted) {
    slider.value = wanted;
    const step = slider.valueAsNumber;
    steps.forEach((text, number) => text.classList.toggle("other", number !== step));
    byId("position").value = step ? `${step} of ${slider.max}` : "start";
    remember({ step });
  }
  slider.oninput = () => show(slider.value);
  byId("back").onclick = () => show(slider.valueAsNumber - 1);
  byId("next").onclick = () => show(slider.valueAsNumber + 1);
  slider.parentElement.hidden = false;
  show(history.state?.step ?? 0);
}

// Trying a case. A value is a number, a code, or null if it is missing.

const RELATIONS = {
  "<": (value, bound) => value < bound,
  "=<": (value, bound) => value <= bound,
  ">": (value, bound) => value > bound,
  ">=": (value, bound) => value >= bound,
  "=:=": (value, bound) => value === bound,
  "=\\=": (value, bound) => value !== bound,
  "in": (value, codes) => codes.includes(value),
  "not in": (value, codes) => !codes.includes(value),
  "missing": () => false,
};

function passes(test, value) {
  const holds =
    value === null ? test.relation === "missing" : RELATIONS[test.relation](value, test.operand);
  return holds !== Boolean(test.negated);
}

function valueOf(field, control) {
  if (field.type === "select") return Number(control.value) || null;
  const number = control.valueAsNumber;
  if (Number.isNaN(number) || field.missing?.includes(number)) return null;
  return field.type === "number" ? number : number / 1000;
}

function byFirstRule(model, held) {
  const [first, ...later] = held;
  const line = (number, note, className) =>
    model.numbered ? [`rule ${number + 1}`, number, note, className] : ["since", number, "", ""];
  const others = later.filter((n) => model.rules[n].tests.length && !model.rules[n].quiet);
  return {
    ...model.list[first],
    lines: held.length
      ? [line(first, "decides", ""), ...others.map((n) => line(n, "also holds", "later"))]
      : [],
  };
}

function byPoints(model, held) {
  const card = model.scorecard;
  const totals = card.bases.map(() => 0);
  for (const number of held) totals[card.for[number]] += card.points[number];
  const scores = card.bases.map((base, place) => base + card.unit * totals[place]);
  const isShared = new Set(card.for).size > 1;
  const lines = held.map((number) => {
    const points = `${card.points[number] > 0 ? "+" : ""}${card.points[number]}`;
    return [points, number, isShared ? `for ${model.classNames[card.for[number]]}` : "", ""];
  });
  const total = isShared ? undefined : totals[card.for[0]];
  if (!model.classes.length) return { outcome: scores[0], total, lines };
  const powers = scores.map((score) => Math.exp(score - Math.max(...scores)));
  const sum = powers.reduce((first, second) => first + second);
  const merits = card.logCosts.map(([place, log]) => scores[place] + log);
  const [best] = card.logCosts[merits.indexOf(Math.max(...merits))];
  return { outcome: best + 1, chances: powers.map((power) => power / sum), total, lines };
}

function showResult(model, { outcome, chances, total, lines }) {
  const digits = { maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision" };
  const answer = model.classes[outcome - 1] ?? outcome?.toLocaleString("en", digits);
  byId("answer").textContent = answer ? `${model.target}: ${answer}` : "No rule covers this case.";
  const likeliest = (chances ?? [])
    .map((chance, place) => [chance, model.classNames[place]])
    .sort(([first], [second]) => second - first)
    .slice(0, 3)
    .map(([chance, name]) => `${(100 * chance).toFixed(1)}% ${name}`);
  const parts = total === undefined ? likeliest : [`total ${total}`, ...likeliest];
  byId("chances").textContent = parts.length ? `(${parts.join(", ")})` : "";
  byId("fired").replaceChildren(
    ...lines.map(([label, number, note, className]) =>
      element(
        "li",
        { className },
        element("span", { className: "label" }, label),
        element("span", {}, model.rules[number].text || "otherwise"),
        element("b", {}, note),
      ),
    ),
  );
}

function startPanel(model) {
  const form = document.querySelector("#try form");
  const controls = model.fields.map((field, place) => {
    const control =
      field.type === "select"
        ? element("select", {}, ...field.choices.map(([code, text]) => new Option(text, code)))
        : element("input", { type: field.type, step: field.type === "number" ? "any" : 1 });
    control.value = history.state?.values?.[place] ?? field.start ?? "";
    form.append(element("label", {}, field.name, control));
    return control;
  });
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => remember({ values: controls.map((control) => control.value) });
  form.oninput = () => {
    const values = model.fields.map((field, place) => valueOf(field, controls[place]));
    const passed = model.tests.map((test) => passes(test, values[test.field]));
    const held = [...model.rules.keys()].filter((n) => model.rules[n].tests.every((t) => passed[t]));
    showResult(model, (model.scorecard ? byPoints : byFirstRule)(model, held));
  };
  form.oninput();
  byId("try").hidden = false;
}

if (byId("step")) startStepper(byId("step"));
if (byId("panel")) startPanel(JSON.parse(byId("panel").textContent));

// The kiosk has no other keyboard. It opens for any text field, in the screen's language.

import { isSecret } from "./draft.js";
import { LAYOUTS } from "./layouts.js";

const board = document.querySelector(".keyboard");
const FIELDS = ".field input";
let input;
let layout;
let shifted = false;

const isLatin = (field) => isSecret(field) || field.matches("[data-latin]");
const isName = (field) => field.type === "text" && !isLatin(field);
const before = () => input.value.slice(0, input.selectionStart);

function edit(text, back = 0) {
  const { selectionStart: start, selectionEnd: end } = input;
  input.setRangeText(text, start === end ? Math.max(0, start - back) : start, end, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
  if (!input.dataset.keys) {
    // Names take capitals by themselves. A passphrase must get only what was meant.
    shifted = isName(input) && /(^|[ .])$/.test(before());
    draw();
  }
}

function nextField() {
  const fields = [...document.querySelectorAll(FIELDS)].filter((each) => each.checkVisibility());
  return fields[fields.indexOf(input) + 1];
}

function enter() {
  if (nextField()) return nextField().focus();
  close();
  const step = input.closest(".step");
  if (step && !step.querySelector(".tile")) input.form.requestSubmit();
}

function key(label, action, className = "", name = label) {
  const button = Object.assign(document.createElement("button"), { type: "button", className });
  button.textContent = label;
  button.ariaLabel = name;
  button.addEventListener("click", action);
  return button;
}

// After a consonant, a vowel's key types that vowel's sign, and shows the syllable it will make.
function letter(character) {
  const consonant = layout.consonant && before().match(layout.consonant);
  const sign = consonant && layout.signs[character];
  const typed = sign || (shifted ? character.toUpperCase() : character);
  const shown = sign ? consonant[0] + sign : typed.replace(/^\p{M}/u, "◌$&");
  return key(shown, () => edit(typed), "", typed);
}

function controls() {
  const words = board.dataset;
  const others = Object.values(LAYOUTS).filter((other) => other !== layout);
  const choose = (other) => key(other.label, () => draw((layout = other)), "control");
  const shift = key("⇧", () => draw((shifted = !shifted)), "control", words.shift);
  shift.ariaPressed = String(shifted);
  const toggle = () => draw((input.type = input.type === "text" ? "password" : "text"));
  const reveal = key(words.show, toggle, "control");
  reveal.ariaPressed = String(input.type === "text");
  return [
    ...(input.dataset.keys ? [] : others.map(choose)),
    ...(layout.cased ? [shift] : []),
    ...(layout === LAYOUTS.digits ? [...(input.matches("[data-latin]") ? ":/" : "-+")].map(letter) : []),
    ...(input.dataset.keys ? [] : [key(words.space, () => edit(" "), "control space")]),
    ...(isSecret(input) && !input.dataset.keys ? [reveal] : []),
    key("⌫", () => edit("", [...before()].at(-1)?.length ?? 0), "control", words.delete),
    key(nextField() ? words.next : words.done, enter, "control enter"),
  ];
}

function draw() {
  const rows = [...layout.rows.map((row) => row.map(letter)), controls()];
  board.replaceChildren(
    ...rows.map((keys) => {
      const row = document.createElement("div");
      row.append(...keys);
      return row;
    }),
  );
  input.closest(".field").scrollIntoView({ block: "nearest" });
}

function open(field) {
  if (!field?.matches(FIELDS) || (field === input && !board.hidden)) return;
  input = field;
  // A passphrase always starts on the same layout, whatever the screen's language has become.
  const language = isLatin(input) ? "en" : document.documentElement.lang;
  layout = LAYOUTS[input.dataset.keys ?? language];
  shifted = isName(input) && !input.value;
  if (input.dataset.keys) input.select();
  board.hidden = false;
  document.body.classList.add("typing");
  draw();
}

function close() {
  board.hidden = true;
  document.body.classList.remove("typing");
}

// A key must not take the focus from the field.
board.addEventListener("mousedown", (event) => event.preventDefault());
document.addEventListener("focusin", ({ target }) => open(target));
// Closing on a click and not on blur, so that nothing moves under a finger that is still down.
document.addEventListener("click", (event) => {
  if (event.composedPath().includes(board)) return;
  if (document.activeElement.matches(FIELDS)) open(document.activeElement);
  else close();
});
// Someone has a real keyboard, or a scanner.
document.addEventListener("input", ({ isTrusted, target }) => isTrusted && target === input && close());
// The browser's own autofocus can come after the first keys.
const first = document.querySelector(`${FIELDS}[autofocus]`);
if (first?.checkVisibility()) {
  first.focus();
  open(first);
}

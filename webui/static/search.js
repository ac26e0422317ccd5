// Searches as one types. A scanner types a slip's code and then Enter, which opens the one match.

const input = document.querySelector("[data-matches]");
const list = document.querySelector(".list");
let latest = Promise.resolve();
let shown = "";

// One request at a time, always for what is in the field by then.
async function search() {
  const typed = input.value;
  if (typed === shown) return;
  const response = await fetch(`${input.dataset.matches}?${new URLSearchParams({ typed })}`);
  list.innerHTML = response.ok ? await response.text() : "";
  shown = typed;
}

input.addEventListener("input", () => (latest = latest.then(search, search)));
input.addEventListener("keydown", async ({ key }) => {
  if (key !== "Enter") return;
  // The next scan replaces this one.
  input.select();
  await latest;
  const links = list.querySelectorAll("a");
  if (links.length === 1) links[0].click();
});
// A scanner cannot see where the focus is.
document.addEventListener("keydown", ({ key }) => /^\S$/u.test(key) && input.focus());

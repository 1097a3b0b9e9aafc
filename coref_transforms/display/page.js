const why = document.getElementById("why");
let lit = [];
let pinned = null;
let jumped = false;

function light(element) {
  for (const each of lit) each.classList.remove("lit");
  const chain = element?.dataset.chain;
  lit = chain ? element.closest("section").querySelectorAll(`[data-chain="${chain}"]`) : [];
  for (const each of lit) each.classList.add("lit");
}

function explain(mention) {
  why.hidden = !mention;
  if (!mention) return;
  why.textContent = mention.dataset.why;
  const box = mention.getBoundingClientRect();
  const fitsBelow = box.bottom + why.offsetHeight + 8 < innerHeight;
  why.style.top = `${fitsBelow ? box.bottom + 6 : box.top - why.offsetHeight - 6}px`;
  why.style.left = `${Math.max(0, Math.min(box.left, innerWidth - why.offsetWidth - 20))}px`;
}

function point({ target }) {
  jumped = false;
  light(target.closest("[data-chain]") ?? pinned);
  explain(target.closest("[data-why]"));
}

// A jump slides another chain under the resting pointer, which must not take the light.
document.addEventListener("mouseover", (event) => jumped || point(event));
document.addEventListener("mousemove", (event) => jumped && point(event));
document.addEventListener("focusin", point);

// A chain in the side list also leads to its next mention.
document.addEventListener("click", ({ target }) => {
  pinned = target.closest("[data-chain]");
  light(pinned);
  if (pinned?.tagName !== "BUTTON") return;
  const mentions = [...lit].filter((each) => each !== pinned);
  const next = Number(pinned.dataset.next ?? 0) % mentions.length;
  pinned.dataset.next = next + 1;
  jumped = true;
  mentions[next].scrollIntoView({ block: "center" });
});

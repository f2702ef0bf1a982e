// Progressive enhancements for pages that also work without them.

const refreshMilliseconds = 2000;

// A menu applies at once, unless the keyboard is stepping through it. Then Enter or the button applies it.
for (const select of document.querySelectorAll("form[data-auto] select")) {
  if (!(select instanceof HTMLSelectElement)) continue;
  let isKeyboardChange = false;
  select.addEventListener("pointerdown", () => (isKeyboardChange = false));
  select.addEventListener("keydown", (event) => {
    isKeyboardChange = event.key !== "Enter" && event.key !== " " && !event.altKey;
    if (event.key === "Enter" && select.form?.classList.contains("edited")) {
      event.preventDefault();
      select.form.requestSubmit();
    }
  });
  select.addEventListener("change", () => (isKeyboardChange ? select.form?.classList.add("edited") : select.form?.requestSubmit()));
}

// Going back restores the page as it was left, with the choice that led away from it.
window.addEventListener("pageshow", (event) => {
  for (const form of event.persisted ? document.querySelectorAll("form.controls:not([method=post])") : []) {
    if (form instanceof HTMLFormElement) form.reset();
    form.classList.remove("edited");
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    document.getElementById("search")?.focus();
  }
});

for (const pane of document.querySelectorAll(".pane")) {
  const row = pane.querySelector(".marked");
  if (row instanceof HTMLElement && !pane.contains(document.getElementById(location.hash.slice(1)))) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
  }
}

/** @param {HTMLAnchorElement} link */
async function copyLinkedText(link) {
  const notice = document.getElementById("copy-error");
  if (!notice) return;
  let text;
  try {
    const response = await fetch(link.href);
    text = await response.text();
    if (!response.ok) throw new Error(text);
  } catch (error) {
    notice.textContent = `Not copied: ${error instanceof Error ? error.message : error}`;
    notice.hidden = false;
    link.textContent = "Copy as Markdown";
    return;
  }
  notice.hidden = true;
  await navigator.clipboard.writeText(text).then(() => (link.textContent = "Copied"), () => location.assign(link.href));
}

// Without a clipboard, as on plain HTTP from another machine, the link shows the text.
const copyLink = document.querySelector("a[data-copy]");
if (copyLink instanceof HTMLAnchorElement && navigator.clipboard) {
  copyLink.addEventListener("click", (event) => {
    event.preventDefault();
    copyLinkedText(copyLink);
  });
}

/** The markup that the server last sent for each live part. Scripts change the page's own copy. */
const liveMarkup = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));

/**
 * Replaces a part of the page, and keeps the focus on the same link or chart.
 * @param {Element} part
 * @param {Element} replacement
 */
function replaceLivePart(part, replacement) {
  const identify = (/** @type {Element | null} */ element) => element?.getAttribute("href") ?? element?.getAttribute("data-link");
  const focused = part.contains(document.activeElement) ? identify(document.activeElement) : null;
  liveMarkup.set(part.id, replacement.outerHTML);
  part.replaceWith(replacement);
  document.dispatchEvent(new Event("livechange"));
  const successor = [...replacement.querySelectorAll("[href], [data-link]")].find((element) => identify(element) === focused);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/** Replaces the live parts of the page that changed, and reloads it once one of them is gone. */
async function refreshLiveParts() {
  const response = await fetch(location.href);
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (!replacement) {
      location.reload();
    } else if (replacement.outerHTML !== liveMarkup.get(part.id) && !part.hasAttribute("data-busy")) {
      replaceLivePart(part, replacement);
    }
  }
}

async function pollForUpdates() {
  const notice = document.getElementById("offline");
  if (!document.hidden && notice) notice.hidden = await refreshLiveParts().then(() => true, () => false);
  setTimeout(pollForUpdates, refreshMilliseconds);
}

if (liveMarkup.size > 0) setTimeout(pollForUpdates, refreshMilliseconds);

// An address such as report/#metrics leads to that section's page.
function followAnchor() {
  const anchor = location.hash.slice(1);
  if (document.getElementById(anchor)) return;
  const section = anchor === "share" ? "export" : anchor;
  const tab = document.querySelector(`[data-section="${CSS.escape(section)}"]:not([aria-current])`);
  if (tab) location.replace(tab.href);
}

addEventListener("hashchange", followAnchor);
followAnchor();

// On a phone the tabs scroll sideways, and new figures bring new tabs.
function showOpenTab() {
  const tabs = document.querySelector(".tabs");
  tabs.scrollLeft = tabs.querySelector("[aria-current]").offsetLeft - tabs.clientWidth / 3;
}

addEventListener("htmx:load", ({ target }) => target.id === "report" && showOpenTab());
showOpenTab();

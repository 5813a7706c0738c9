// Adds this extension's own frame, as password managers do: at once, or when a field gets the focus.
const addMenu = () => document.body.append(Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") }));
if (location.pathname.endsWith("later")) addEventListener("focusin", addMenu, { once: true });
else addMenu();

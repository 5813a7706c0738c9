/* global addEventListener, document, sessionStorage */
// Each page calls changed() for what a click or a submit alters. Fields are watched here.
// The list is in sessionStorage, so that it outlasts a move to another page.
const changed = what => { sessionStorage.changes = (sessionStorage.changes ?? "") + what + "; "; };
for (const kind of ["input", "change"]) addEventListener(kind, event => changed(`${kind} of ${event.target.name}`), true);
addEventListener("submit", event => {
  event.preventDefault();
  changed(`submit of ${event.target.name}`);
  document.querySelector("[role=status]").textContent = event.target.dataset.says;
});
addEventListener("click", event => {
  const button = event.target.closest("[data-does]");
  if (!button) return;
  changed(button.dataset.does);
  document.querySelector("[role=status]").textContent = button.dataset.does;
  if ("removes" in button.dataset) button.closest("li, tr").remove();
});

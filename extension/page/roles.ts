// Accessible roles, for the elements that Errand lists.

function set(names: string): Set<string> {
  return new Set(names.split(" "));
}

/** Controls whose text is their name. */
export const namedByContent: Set<string> = set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem",
);
export const fieldRoles: Set<string> = set("textbox searchbox combobox spinbutton slider");
export const scopeRoles: Set<string> = set(
  "banner navigation main contentinfo complementary search form region article dialog alertdialog alert status group " +
    "radiogroup list listbox menu menubar tablist tabpanel tree table grid",
);
export const unrendered: Set<string> = set("script style noscript template head datalist defs title desc");

const byTag: Map<string, string> = new Map(Object.entries({
  button: "button", summary: "button", textarea: "textbox", img: "image", iframe: "frame", frame: "frame",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  header: "banner", nav: "navigation", main: "main", footer: "contentinfo", aside: "complementary", search: "search",
  form: "form", section: "region", article: "article", dialog: "dialog", fieldset: "group", details: "group",
  ul: "list", ol: "list", table: "table",
}));

const byInputType: Map<string, string> = new Map(Object.entries({
  button: "button", submit: "button", reset: "button", image: "button", file: "button",
  checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
}));

export function isControl(role: string): boolean {
  return namedByContent.has(role) || fieldRoles.has(role);
}

function nativeRole(element: Element, tag: string): string {
  switch (tag) {
    case "a":
      return element.hasAttribute("href") ? "link" : "";
    case "input":
      return byInputType.get((element as HTMLInputElement).type) ?? (element.hasAttribute("list") ? "combobox" : "textbox");
    case "select":
      return "combobox";
    default:
      return byTag.get(tag) ?? "";
  }
}

export function roleOf(element: Element, tag: string): string {
  const native = nativeRole(element, tag);
  if (!element.hasAttributes()) return native;
  const stated = element.getAttribute("role")?.trim().split(" ", 1)[0]?.toLowerCase();
  if (stated && (isControl(stated) ? !(fieldRoles.has(native) && namedByContent.has(stated)) : !isControl(native))) {
    if (isControl(stated) || scopeRoles.has(stated) || stated === "heading") return stated;
    if (stated === "img") return "image";
  }
  if (native !== "") return native;
  if (isEditor(element)) return "textbox";
  // Older slider widgets state no role, but their handle takes the focus and arrow keys.
  return element.hasAttribute("tabindex") && /slider.?(handle|thumb)/i.test(element.getAttribute("class") ?? "") ? "slider" : "";
}

export function isEditor(element: Element): boolean {
  const editable = element.getAttribute("contenteditable");
  return editable !== null && editable !== "false";
}

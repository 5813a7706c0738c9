// A control's `labels` property searches the whole document each time, which is quadratic over a scan.

let byRoot: Map<Node, Map<Element | null, HTMLLabelElement[]>> = new Map();

/** Must be called whenever the page may have changed. */
export function forgetLabels(): void {
  byRoot = new Map();
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  let labels = byRoot.get(root);
  if (!labels) {
    labels = Map.groupBy(root.querySelectorAll("label"), (label: HTMLLabelElement): Element | null => label.control);
    byRoot.set(root, labels);
  }
  return labels.get(element) ?? [];
}

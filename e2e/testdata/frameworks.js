// Controlled forms in real React and Vue, which keep their state apart from the DOM.
import { createElement as e, useState } from "react";
import { createRoot } from "react-dom/client";
import { createApp, h, ref } from "vue";

function ReactForm() {
  const [name, setName] = useState("");
  const [day, setDay] = useState("");
  const [agreed, setAgreed] = useState(false);
  const [size, setSize] = useState("Small");
  const [open, setOpen] = useState(false);
  const choose = (option) => () => (setSize(option), setOpen(false));
  return e("div", null,
    e("label", null, "Name", e("input", { value: name, onChange: ({ target }) => setName(target.value) })),
    e("label", null, "Day", e("input", { type: "date", value: day, onChange: ({ target }) => setDay(target.value) })),
    e("label", null, e("input", { type: "checkbox", checked: agreed, onChange: () => setAgreed(!agreed) }), "Agree"),
    e("div", { role: "combobox", "aria-label": "Size", "aria-expanded": open, tabIndex: 0, onClick: () => setOpen(!open) }, size),
    open && e("ul", { role: "listbox" }, ["Small", "Large"].map((option) => e("li", { key: option, role: "option", onClick: choose(option) }, option))),
    e("output", null, name),
    e("button", { disabled: !name, onClick: () => log.push([name, day, agreed, size].join()) }, "Submit"));
}

const VueForm = {
  setup() {
    const colour = ref("Red");
    const redraws = ref(0);
    setInterval(() => redraws.value++, 300);
    return () => h("div", [
      h("label", ["Colour", h("select", { key: redraws.value, value: colour.value, onChange: ({ target }) => (colour.value = target.value) },
        ["Red", "Green", "Blue"].map((option) => h("option", { value: option }, option)))]),
      h("button", { onClick: () => log.push(colour.value) }, "Submit"),
    ]);
  },
};

if (document.getElementById("react")) createRoot(document.getElementById("react")).render(e(ReactForm));
if (document.getElementById("vue")) createApp(VueForm).mount("#vue");

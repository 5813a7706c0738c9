const products = [
  ["Harbour blue kettle", "#3b6ea5", 39], ["Copper stovetop kettle", "#b87333", 54], ["Sky blue travel kettle", "#7cb9e8", 24],
  ["Midnight blue gooseneck kettle", "#1f3057", 68], ["Sage green teapot", "#8fa98b", 29], ["Blue enamel mug", "#4f86c6", 9],
].map(([name, colour, price], id) => ({ id, name, colour, price }));

const query = new URLSearchParams(location.search);
const main = document.querySelector("main");
const basket = JSON.parse(sessionStorage.getItem("basket") ?? "{}");
const copyOf = (id) => document.getElementById(id).content.cloneNode(true);

function saveBasket() {
  sessionStorage.setItem("basket", JSON.stringify(basket));
  document.getElementById("basket").textContent = `Basket (${Object.values(basket).reduce((sum, n) => sum + n, 0)})`;
}

function fill(view, heading, { name, colour, price }) {
  view.querySelector(heading).textContent = name;
  view.querySelector(".swatch").style.background = colour;
  view.querySelector("p").textContent = `£${price}.00`;
}

function onSubmit(handle) {
  main.querySelector("form").addEventListener("submit", (event) => {
    event.preventDefault();
    main.querySelector("[role=status]").textContent = handle(Object.fromEntries(new FormData(event.target)));
  });
}

function showList(text) {
  const words = text.toLowerCase().split(/\s+/).map((word) => word.replace(/s$/, ""));
  const found = products.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  main.append(copyOf("list"));
  main.querySelector("h1").textContent = text ? `${found.length} results for “${text}”` : "All products";
  for (const product of found) {
    const card = copyOf("card");
    fill(card, "a", product);
    card.querySelector("a").href = `?product=${product.id}`;
    main.querySelector("ul").append(card);
  }
}

function showProduct(product) {
  main.append(copyOf("product"));
  fill(main, "h1", product);
  onSubmit(({ quantity }) => {
    basket[product.name] = (basket[product.name] ?? 0) + Number(quantity);
    saveBasket();
    return `Added ${quantity} to your basket.`;
  });
}

function showBasket() {
  main.append(copyOf("basket-view"));
  for (const [name, quantity] of Object.entries(basket)) {
    const row = main.querySelector("table").insertRow();
    row.insertCell().textContent = name;
    row.insertCell().textContent = quantity;
    const remove = row.insertCell().appendChild(document.createElement("button"));
    remove.textContent = "Remove";
    remove.addEventListener("click", () => {
      delete basket[name];
      saveBasket();
      row.remove();
    });
  }
}

function showContact() {
  main.append(copyOf("contact"));
  onSubmit(({ name, email, topic }) => `Thank you, ${name}. We will write to ${email} about ${topic}.`);
}

saveBasket();
if (products[query.get("product")]) showProduct(products[query.get("product")]);
else if (query.get("view") === "basket") showBasket();
else if (query.get("view") === "contact") showContact();
else showList(query.get("q") ?? "");

import "reveal.js/reveal.css";
import Reveal from "reveal.js";

const app = document.getElementById("app");
app.style.height = "600px";
app.className = "reveal";
app.innerHTML = `<div class="slides">
  <section><h1>Welcome</h1><a href="#/2">Skip to the end</a></section>
  <section><h1>Results</h1></section>
  <section><h1>Thanks</h1></section>
</div>`;
const deck = new Reveal(app, {});
deck.initialize();

Object.defineProperty(window, "state", { get: () => ({ slide: deck.getIndices().h }) });

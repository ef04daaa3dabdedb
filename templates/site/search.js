"use strict";
// Each file of the index calls addEntries. They are loaded only once there is something to look for.
const entries = [], results = document.getElementById("results"), tally = document.getElementById("tally");
const query = (new URLSearchParams(location.search).get("q") || "").trim();
const words = query.toLowerCase().split(/\s+/);
const MOST = 100;

function addEntries(more) {
  entries.push(...more.filter(([, title, text]) => words.every(word => `${title} ${text}`.toLowerCase().includes(word))));
}

function show() {
  tally.textContent = `${entries.length || "Nothing"} found${entries.length > MOST ? `; these are the first ${MOST}` : ""}.`;
  for (const [path, title, text] of entries.slice(0, MOST)) {
    const start = Math.max(0, text.toLowerCase().indexOf(words[0]) - 60);
    const link = Object.assign(document.createElement("a"), {href: path, textContent: title});
    const extract = (start ? "…" : "") + text.slice(start, start + 200) + (text.length > start + 200 ? "…" : "");
    results.appendChild(document.createElement("li")).append(link, document.createElement("br"), extract);
  }
}

if (query) {
  document.getElementById("q").value = query;
  tally.textContent = "Looking…";
  const loading = results.dataset.files.split(" ").map(name => new Promise(done => {
    const script = Object.assign(document.createElement("script"), {src: `search/${name}.js`, async: false});
    script.onload = script.onerror = done;
    document.body.append(script);
  }));
  Promise.all(loading).then(show);
}

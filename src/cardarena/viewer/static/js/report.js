// A run's report. With ?table=NAME it shows that replay, which the page holds packed.

async function unpacked(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (each) => each.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const wanted = `table-${new URLSearchParams(location.search).get("table")}`;
if (document.getElementById(wanted)) {
  const [{ markup, frames }, { facts, pictures }] = await Promise.all([wanted, "game"].map(unpacked));
  // The template that wrote it has escaped all that bots and models said.
  document.querySelector("main").innerHTML = markup;
  const picture = (style, code) => `data:image/svg+xml,${encodeURIComponent(pictures[style][code])}`;
  document.getElementById("replay").stored = { frames, game: { ...facts, picture } };
  await import("./replay.js");
}

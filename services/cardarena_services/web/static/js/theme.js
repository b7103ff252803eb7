// Not a module, so that it runs before the first paint.
document.documentElement.dataset.scripted = "";
try {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {
  // With storage blocked, the system's theme applies.
}

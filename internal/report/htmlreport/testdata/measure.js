// Lists what is clipped, overlaps or is too small to read, in each frame of the page.
onload = () => {
  const faults = [];
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument, view = frame.contentWindow;
    const fault = (what, node) => faults.push(`${frame.width}px: ${what}: ${node.textContent.trim().slice(0, 40)}`);
    page.querySelectorAll("details").forEach(details => details.open = true);
    if (page.querySelectorAll(".box").length == 0) fault("no plan", page.body);
    const texts = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT), range = page.createRange();
    while (texts.nextNode()) {
      const text = texts.currentNode, holder = text.parentElement.closest(".box, .flow, .card, body").getBoundingClientRect();
      if (text.data.trim() == "") continue;
      range.selectNodeContents(text);
      const drawn = range.getBoundingClientRect();
      if (drawn.left < holder.left - 1 || drawn.right > Math.min(holder.right, view.innerWidth) + 1 || drawn.bottom > holder.bottom + 1) fault("clipped", text);
      if (parseFloat(view.getComputedStyle(text.parentElement).fontSize) < 12) fault("small", text);
    }
    const parts = [...page.querySelectorAll(".box, .flow, .card")].map(part => [part, part.getBoundingClientRect()]);
    parts.forEach(([part, a], i) => {
      if (part.matches(".box") && a.width < 160) fault("narrow", part);
      for (const [, b] of parts.slice(i + 1)) {
        if (a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1) fault("overlaps", part);
      }
    });
  }
  document.documentElement.textContent = faults.length ? faults.slice(0, 20).join("\n") : "all is readable";
};

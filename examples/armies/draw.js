// Draws Armies in the site's viewer. `state` is what `Armies::describe` gives.

const SIDE = 1000;
const COLOURS = [
  "#4da3ff",
  "#ff6b5e",
  "#ffd24d",
  "#7ddc7d",
  "#c792ea",
  "#ff9f45",
  "#5ee0d8",
  "#eee",
];

/* exported draw */
function draw(context, state, { width, height }) {
  const scale = Math.min(width, height) / SIDE;
  context.translate((width - SIDE * scale) / 2, (height - SIDE * scale) / 2);
  context.scale(scale, scale);
  context.fillStyle = "#2c4a32";
  context.fillRect(0, 0, SIDE, SIDE);

  const cells = Math.sqrt(state.mud.length);
  const size = SIDE / cells;
  context.fillStyle = "#4a3b28";
  for (const [at, cell] of [...state.mud].entries()) {
    if (cell === "#")
      context.fillRect((at % cells) * size, Math.floor(at / cells) * size, size, size);
  }

  context.font = "28px sans-serif";
  context.textAlign = "center";
  for (const [team, { fort, soldiers, gold }] of state.armies.entries()) {
    context.fillStyle = COLOURS[team];
    context.globalAlpha = fort.health > 0 ? 1 : 0.3;
    context.fillRect(fort.x - 30, fort.y - 30, 60, 60);
    context.fillText(`${Math.max(fort.health, 0)} health`, fort.x, fort.y - 44);
    context.fillText(`${gold} gold`, fort.x, fort.y + 64);
    for (const { x, y, health } of soldiers) {
      context.beginPath();
      context.arc(x, y, 5 + health / 3, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

// Draws Pucks in the site's viewer. `state` is the game as JSON, with the sizes of sim/src.

const [HALF_LENGTH, HALF_WIDTH, HALF_GOAL] = [12, 7, 2.5];
const COLOURS = ["#2f7fe0", "#e0483a"];

function disc(context, [x, y], radius, colour) {
  context.fillStyle = colour;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/* exported draw */
function draw(context, { players, bodies, scores }, { width, height, names }) {
  const scale = Math.min(width / (2 * HALF_LENGTH + 4), height / (2 * HALF_WIDTH + 1));
  context.translate(width / 2, height / 2);
  context.scale(scale, scale);
  context.fillStyle = "#e8f1f7";
  context.fillRect(-HALF_LENGTH, -HALF_WIDTH, 2 * HALF_LENGTH, 2 * HALF_WIDTH);
  context.fillStyle = "#c3d3df";
  context.fillRect(-0.05, -HALF_WIDTH, 0.1, 2 * HALF_WIDTH);

  context.textAlign = "center";
  for (const [team, side] of [-1, 1].entries()) {
    context.fillStyle = COLOURS[team];
    context.fillRect(side * HALF_LENGTH, -HALF_GOAL, side * 1.5, 2 * HALF_GOAL);
    context.font = "2px sans-serif";
    context.fillText(scores[team], side * 2, 2.2 - HALF_WIDTH);
  }

  context.font = "0.6px sans-serif";
  for (const [seat, { at }] of bodies.entries()) {
    const player = players[seat];
    disc(context, at, player ? 0.8 : 0.45, player ? COLOURS[player.team] : "#222");
    if (player) context.fillText(names[seat], at[0], at[1] - 1);
  }
}

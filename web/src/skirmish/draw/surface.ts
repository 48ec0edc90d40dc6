/** A canvas that is not on the page, to paint on once and copy from often. */
export function offscreen(width: number, height = width, alpha = true): CanvasRenderingContext2D {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.max(1, width), Math.max(1, height)];
  return contextOf(canvas, alpha);
}

export function contextOf(canvas: HTMLCanvasElement, alpha = true): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { alpha });
  if (!context) throw new Error("this browser gives no 2D canvas");
  return context;
}

/** Gives a canvas a pixel for each of the screen's. Setting a size clears it, so not needlessly. */
export function fitToScreen(canvas: HTMLCanvasElement, width: number, height: number): void {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (across && canvas.width !== across) canvas.width = across;
  if (down && canvas.height !== down) canvas.height = down;
}

import assert from "node:assert/strict";
import { test } from "node:test";

import { Camera } from "../src/skirmish/camera.ts";
import { distance } from "../src/skirmish/geometry.ts";

function camera(): Camera {
  return Object.assign(new Camera(), { width: 1000, height: 600, reach: 48 });
}

test("zooming keeps the point under the pointer where it is", () => {
  const [view, pointer] = [camera(), { x: 900, y: 100 }];
  const [before, scale] = [view.toField(pointer), view.pixelsPerMetre];
  view.zoom(2, pointer);
  assert.ok(view.pixelsPerMetre > scale);
  assert.ok(distance(view.toField(pointer), before) < 1e-9);
});

test("it glides to what it follows, until it is moved by hand, and stays over the map", () => {
  const view = camera();
  view.follow();
  view.track({ x: 10, y: 0 }, 16);
  assert.ok(view.centre.x > 0 && view.centre.x < 5);
  view.track({ x: 10, y: 0 }, 5000);
  assert.equal(view.centre.x, 10);
  view.pan(0, 1e6);
  view.track({ x: 20, y: 0 }, 5000);
  assert.deepEqual(view.centre, { x: 10, y: -48 });
});

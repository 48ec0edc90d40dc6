import type { Page } from "@playwright/test";

import { expect, photograph } from "./fixtures.ts";

const PHONE = { width: 375, height: 700 };

/** Photographs the page at a phone's width too, where nothing may stick out. */
export async function photographBoth(page: Page, name: string): Promise<void> {
  const desktop = page.viewportSize() ?? PHONE;
  await photograph(page, name);
  await page.setViewportSize(PHONE);
  await photograph(page, `${name}-phone`);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  await page.setViewportSize(desktop);
}

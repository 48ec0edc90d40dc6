/* eslint-disable */
export class Session<Picture> {
  [member: string]: any;
  constructor(..._: unknown[]) {
    throw new Error("The client's core is not written yet.");
  }
}

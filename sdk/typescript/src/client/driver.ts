/* eslint-disable */
export class Driver {
  constructor(..._: unknown[]) {}
  flush(): void {}
}

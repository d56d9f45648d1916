/** It rounds up to the minute, so that a user who waits until then is not too early. */
export const timeText = (time: number): string =>
  `${new Date(time + 59_999).toISOString().slice(0, 16).replace("T", " ")} UTC`;

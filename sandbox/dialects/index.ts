import { Call } from "../routing";
import { alien } from "./alien";
import { Dialect } from "./dialect";
import { dutch } from "./dutch";
import { misleading } from "./misleading";
import { nested } from "./nested";
import { plain } from "./plain";

export const dialectOf = ({ behaviour }: Call): Dialect =>
  ({ plain, nested, dutch, alien, misleading })[behaviour.dialect];

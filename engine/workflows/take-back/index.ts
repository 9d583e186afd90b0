import { takeBack } from "../../contract/stages/take-back.ts";
import { workOf } from "../work.ts";

export default workOf(takeBack, { steps: {} });

// Tests the browser board in Chromium. Usage: node engine-tests/browser/run.js PROOFMATE

import { after } from "node:test";

import { closeBrowser } from "./support.js";
import "./play.js";
import "./analyse.js";
import "./solve.js";
import "./guards.js";

after(closeBrowser);

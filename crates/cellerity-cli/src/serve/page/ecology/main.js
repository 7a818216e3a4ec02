// The ecology page. As on the other, each part sets itself up when it is imported.

import { connect } from "../connection.js";
import "./controls.js";
import "./graph.js";
import "./legend.js";

connect("/ecology/socket");

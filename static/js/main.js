import "./charts.js";
import "./copy.js";
import "./drag.js";
import "./grid.js";
import "./navigate.js";
import "./playback.js";
import "./rows.js";
import "./upload.js";

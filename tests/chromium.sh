#!/usr/bin/env bash
# Chromium without the address bar's pop-ups, which it would load for every context, doubling its cost.
# A second --disable-features would replace Playwright's list, so this adds to it.
exec "$CHROMIUM" "${@/#--disable-features=/--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,}"

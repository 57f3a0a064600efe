#pragma once

#define PRIMEFLEET_VERSION "0.1.0"

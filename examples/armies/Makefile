# Needs clang and lld with Debian's wasi-libc, libc++-dev-wasm32 and libclang-rt-dev-wasm32. The client
# also needs the library that `cargo build --release -p tickwarden-c` makes.
SDK ?= ../../sdk
LIB ?= ../../target/release
OUT ?= build
FLAGS = -std=c++17 -O2 -Wall -Wextra -Wpedantic -Werror -I$(SDK)/c/include $(CXXFLAGS)
# With the stack first, an overflow traps and does not overwrite the state.
WASM = --target=wasm32-wasi -mexec-model=reactor -fno-exceptions -Wl,--strip-all,--stack-first,-z,stack-size=1048576
EMSCRIPTEN = -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH --no-entry -fno-exceptions
RULES = armies.cpp armies.h $(SDK)/c/include/tickwarden_game.h

all: wasm $(OUT)/native/game.toml $(OUT)/client
wasm: $(OUT)/armies/game.wasm $(OUT)/armies/draw.js
emscripten: $(OUT)/emscripten.wasm
.PHONY: all wasm emscripten

$(OUT)/armies/game.wasm: $(RULES) | $(OUT)/armies
	clang++ $(FLAGS) $(WASM) -o $@ armies.cpp

$(OUT)/armies/draw.js: draw.js | $(OUT)/armies
	cp $< $@

$(OUT)/emscripten.wasm: $(RULES) | $(OUT)/armies
	em++ $(FLAGS) $(EMSCRIPTEN) -o $@ armies.cpp

# The same rules as a program, to hold against the WebAssembly build.
$(OUT)/native/game.toml: $(RULES) | $(OUT)/native
	clang++ $(FLAGS) -DTW_PROGRAM -o $(OUT)/native/referee armies.cpp
	echo 'command = ["./referee"]' >$@

$(OUT)/client: client.cpp $(RULES) $(LIB)/libtickwarden_c.so | $(OUT)/armies
	clang++ $(FLAGS) -o $@ client.cpp armies.cpp -L$(LIB) -ltickwarden_c -Wl,-rpath,$(abspath $(LIB))

$(OUT)/armies $(OUT)/native:
	mkdir -p $@

# Needs clang and lld, and the library that `cargo build --release -p tickwarden-c` makes.
SDK ?= ../../sdk
LIB ?= ../../target/release
OUT ?= build
FLAGS = -std=c11 -O2 -gdwarf-4 -Wall -Wextra -Wpedantic -Werror -I$(SDK)/c/include $(CFLAGS)
# With the stack first, an overflow traps and does not overwrite the state.
WASM = --target=wasm32 -ffreestanding -nostdlib -mbulk-memory -Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=1048576
RULES = trails.c trails.h $(SDK)/c/include/tickwarden_game.h

all: $(OUT)/trails.wasm $(OUT)/client

$(OUT)/trails.wasm: $(RULES) | $(OUT)
	clang $(FLAGS) $(WASM) -o $@ trails.c

$(OUT)/client: client.c $(RULES) $(LIB)/libtickwarden_c.a | $(OUT)
	clang $(FLAGS) -o $@ client.c trails.c $(LIB)/libtickwarden_c.a -Wl,--gc-sections -lpthread -ldl -lm

$(OUT):
	mkdir -p $@

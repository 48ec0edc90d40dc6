;; A game that accepts any command, and whose state is a checksum of all that it was given.
;; `mod.rs` keeps the same state in Rust.
(module
  (memory (export "memory") 2)
  ;; Replies, each a status and a length. The one at 0 is empty.
  (data (i32.const 20) "\10")                            ;; 16: a hash, which is the state
  (data (i32.const 68) "\0a\00\00\00\02\00\00\00\01\02") ;; 64: team 0 has won
  (data (i32.const 96) "\02")                            ;; 96: unsupported
  (global $input_end (mut i32) (i32.const 0))

  ;; The state is two u64s, at 24 and 32.
  (func $absorb (param $word i64)
    (i64.store (i32.const 24)
      (i64.mul (i64.add (i64.load (i32.const 24)) (local.get $word)) (i64.const 0x9e3779b97f4a7c15)))
    (i64.store (i32.const 32)
      (i64.xor (i64.rotl (i64.load (i32.const 32)) (i64.const 23)) (i64.load (i32.const 24)))))

  ;; A frame is its number and then entries, each a kind, a seat, a u32 length and a body.
  (func $step (result i32) (local $at i32) (local $length i32) (local $reply i32)
    (local.set $at (i32.const 1028))
    (loop $entries
      (if (i32.lt_u (local.get $at) (global.get $input_end)) (then
        (local.set $length (i32.load offset=2 (local.get $at)))
        ;; The end event.
        (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 4))
          (then (local.set $reply (i32.const 64))))
        ;; A command of 16 bytes. One that begins with 255 wins.
        (if (i32.and (i32.eqz (i32.load8_u (local.get $at))) (i32.eq (local.get $length) (i32.const 16)))
          (then
            (call $absorb (i64.load offset=6 (local.get $at)))
            (call $absorb (i64.load offset=14 (local.get $at)))
            (if (i32.eq (i32.load8_u offset=6 (local.get $at)) (i32.const 255))
              (then (local.set $reply (i32.const 64))))))
        (local.set $at (i32.add (local.get $at) (i32.add (local.get $length) (i32.const 6))))
        (br $entries))))
    (local.get $reply))

  (func (export "tw_abi_version") (result i32) (i32.const 1))

  (func (export "tw_input") (param $length i32) (result i32)
    (global.set $input_end (i32.add (i32.const 1024) (local.get $length)))
    (i32.const 1024))

  ;; Call 1 is start, 2 is step and 3 is hash.
  (func (export "tw_call") (param $call i32) (result i32)
    (if (i32.eq (local.get $call) (i32.const 1)) (then
      (i64.store (i32.const 24) (i64.const 0))
      (i64.store (i32.const 32) (i64.const 0))
      (return (i32.const 0))))
    (if (i32.eq (local.get $call) (i32.const 2)) (then (return (call $step))))
    (select (i32.const 16) (i32.const 96) (i32.eq (local.get $call) (i32.const 3)))))

//! Which top-level modules of a crate refer to which, as read from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub(crate) struct ModuleGraph(BTreeMap<String, BTreeSet<String>>);

impl ModuleGraph {
    pub(crate) fn read(src: &Path) -> Self {
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(src) {
            let path = entry.expect("the source folder can be listed").into_path();
            if path.extension() == Some("rs".as_ref()) {
                let code = fs::read_to_string(&path).expect("the file can be read");
                files.push((path.strip_prefix(src).expect("it is in there").to_owned(), code));
            }
        }
        Self::new(&files)
    }

    /// Takes each file's path within `src`, and its code.
    pub(crate) fn new(files: &[(PathBuf, String)]) -> Self {
        let mut names: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let mut reexports = BTreeMap::new();
        for (path, code) in files {
            let tokens = tokens(code.parse().expect("the file is Rust"));
            let path = path.with_extension("");
            let modules: Vec<_> = path.iter().filter(|&part| part != "mod").collect();
            match modules[0].to_string_lossy().as_ref() {
                "lib" => reexports = read_reexports(&tokens),
                top => add_root_names(&tokens, modules.len(), names.entry(top.into()).or_default()),
            }
        }
        let resolve = |name: &String| {
            if names.contains_key(name) { Some(name.clone()) } else { reexports.get(name).cloned() }
        };
        let edges = names.iter().map(|(module, used)| {
            (module.clone(), used.iter().filter_map(resolve).filter(|to| to != module).collect())
        });
        Self(edges.collect())
    }

    pub(crate) fn has_imports(&self) -> bool {
        self.0.values().any(|imports| !imports.is_empty())
    }

    /// The modules of some cycle, with the first repeated at the end.
    pub(crate) fn find_cycle(&self) -> Option<Vec<String>> {
        let mut cleared = BTreeSet::new();
        self.0.keys().find_map(|module| self.search(module, &[], &mut cleared))
    }

    fn search(
        &self,
        module: &str,
        path: &[String],
        cleared: &mut BTreeSet<String>,
    ) -> Option<Vec<String>> {
        let longer = [path, &[module.to_owned()]].concat();
        if let Some(start) = path.iter().position(|earlier| earlier == module) {
            return Some(longer[start..].to_vec());
        }
        if !cleared.insert(module.into()) {
            return None;
        }
        self.0.get(module)?.iter().find_map(|next| self.search(next, &longer, cleared))
    }
}

fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

/// What follows `word::`, if `tokens` begin with that.
fn after<'a>(word: &str, tokens: &'a [TokenTree]) -> Option<&'a [TokenTree]> {
    let [first, a, b, rest @ ..] = tokens else { return None };
    (is_word(first, word) && is_sign(a, ':') && is_sign(b, ':')).then_some(rest)
}

/// Adds the names in the crate's root that code refers to, from a module `depth` levels below it.
fn add_root_names(code: &[TokenTree], depth: usize, names: &mut BTreeSet<String>) {
    for (at, token) in code.iter().enumerate() {
        let by_super = || (0..depth).try_fold(&code[at..], |rest, _| after("super", rest));
        if let Some(rest) = after("crate", &code[at..]).or_else(by_super) {
            names.extend(first_segments(rest));
        } else if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && is_word(&code[at - 2], "mod");
            add_root_names(&tokens(group.stream()), depth + usize::from(is_module), names);
        }
    }
}

/// Gives `a` for `a::b`, and `a` and `c` for `{a::b, c}`.
fn first_segments(tree: &[TokenTree]) -> Vec<String> {
    match tree.first() {
        Some(TokenTree::Ident(name)) => vec![name.to_string()],
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            tokens(group.stream()).split(|it| is_sign(it, ',')).flat_map(first_segments).collect()
        }
        _ => Vec::new(),
    }
}

/// The names that a `use` tree brings into scope.
fn imported_names(tree: &[TokenTree]) -> Vec<String> {
    match tree.last() {
        Some(TokenTree::Group(group)) => {
            tokens(group.stream()).split(|it| is_sign(it, ',')).flat_map(imported_names).collect()
        }
        Some(last) => {
            assert!(!is_sign(last, '*'), "lib.rs has a glob import; name the items instead");
            vec![last.to_string()]
        }
        None => Vec::new(),
    }
}

/// For each name that `lib.rs` imports, the module that it comes from.
fn read_reexports(lib: &[TokenTree]) -> BTreeMap<String, String> {
    let mut origins = BTreeMap::new();
    for statement in lib.split(|token| is_sign(token, ';')) {
        let Some(at) = statement.iter().position(|token| is_word(token, "use")) else { continue };
        let tree = &statement[at + 1..];
        let tree = after("crate", tree).or(after("self", tree)).unwrap_or(tree);
        let branches = match tree {
            [TokenTree::Group(group)] => tokens(group.stream()),
            _ => tree.to_vec(),
        };
        for branch in branches.split(|token| is_sign(token, ',')) {
            origins
                .extend(imported_names(branch).into_iter().map(|it| (it, branch[0].to_string())));
        }
    }
    origins
}

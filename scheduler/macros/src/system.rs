//! `#[system]`.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, GenericParam, ItemFn, LitStr, Result, Signature, Visibility};

use crate::options::{Options, Subject};

/// Attributes that describe the item a user sees. The others (`inline`, `instrument`) go on the body.
const OUTER_ATTRIBUTES: &[&str] =
    &["doc", "cfg", "allow", "expect", "warn", "deny", "forbid", "deprecated"];

pub fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let root = crate::scheduler_path();
    let mut body: ItemFn = syn::parse2(item)
        .map_err(|error| Error::new(error.span(), "#[system] goes on a function"))?;
    check_signature(&body.sig)?;
    let Options { name, calls, .. } = Options::parse(options, Subject::System, &root)?;

    let ident = body.sig.ident.clone();
    let name = name.unwrap_or_else(|| LitStr::new(&ident.unraw().to_string(), ident.span()));
    let visibility = std::mem::replace(&mut body.vis, Visibility::Inherited);
    let (outer, inner): (Vec<_>, _) = body.attrs.drain(..).partition(is_outer);
    body.attrs = inner;
    let body_ident = format_ident!("__{}", ident.unraw(), span = Span::call_site());
    body.sig.ident = body_ident.clone();

    let mut generics = body.sig.generics.clone();
    generics.params =
        generics.params.into_iter().filter(|p| !matches!(p, GenericParam::Lifetime(_))).collect();
    // A system is keyed by its type, and only `'static` types have an id.
    for param in generics.type_params().map(|p| p.ident.clone()).collect::<Vec<_>>() {
        let on_param =
            generics.type_params_mut().find(|p| p.ident == param && !p.bounds.is_empty());
        match on_param {
            Some(declared) => declared.bounds.push(syn::parse_quote!('static)),
            None => {
                generics.make_where_clause().predicates.push(syn::parse_quote!(#param: 'static))
            }
        }
    }
    let (declaration, arguments, where_clause) = generics.split_for_impl();
    let turbofish = arguments.as_turbofish();

    // Checked one by one, so that a wrong parameter is reported at its own type.
    let checks = body.sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(param) if body.sig.generics.lifetimes().next().is_none() => {
            let ty = &param.ty;
            Some(quote_spanned!(ty.span()=> #root::__private::is_param::<#ty>();))
        }
        _ => None,
    });
    let identity = quote!(#root::__identity!(#name));
    let root_at_name = crate::respan(&root, ident.span());
    let definition = quote_spanned! {ident.span()=>
        #root_at_name::SystemDef::__from_item(&#ident #turbofish, #identity, #body_ident #turbofish)
    };
    Ok(quote! {
        #(#outer)*
        #visibility fn #ident #declaration () -> #root::SystemDef #where_clause {
            #[allow(clippy::too_many_arguments, clippy::type_complexity, non_snake_case)]
            #body
            #[allow(clippy::type_complexity)]
            { #(#checks)* }
            #definition #calls
        }
    })
}

fn is_outer(attribute: &Attribute) -> bool {
    OUTER_ATTRIBUTES.iter().any(|name| attribute.path().is_ident(name))
}

fn check_signature(signature: &Signature) -> Result<()> {
    if let Some(token) = &signature.asyncness {
        return Err(Error::new(token.span, "a system cannot be `async`: it ends within the frame"));
    }
    if let syn::Safety::Unsafe(token) = &signature.safety {
        return Err(Error::new(token.span, "a system cannot be `unsafe`: the schedule calls it"));
    }
    if let Some(receiver) = signature.receiver() {
        let message =
            "a system takes no `self`; keep its state in a `Local`, or use `SystemDef::with_state`";
        return Err(Error::new(receiver.self_token.span, message));
    }
    Ok(())
}

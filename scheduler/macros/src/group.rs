//! `#[group]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Error, Fields, ItemStruct, LitStr, Result};

use crate::options::{Options, Subject};

const NOT_A_UNIT_STRUCT: &str = "#[group] goes on a unit struct, such as `struct Ai;`";

pub fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let root = crate::scheduler_path();
    let item: ItemStruct =
        syn::parse2(item).map_err(|error| Error::new(error.span(), NOT_A_UNIT_STRUCT))?;
    if !matches!(item.fields, Fields::Unit) {
        return Err(Error::new_spanned(&item.fields, NOT_A_UNIT_STRUCT));
    }
    if !item.generics.params.is_empty() {
        return Err(Error::new_spanned(&item.generics, "a group cannot be generic"));
    }
    let Options { name, calls, .. } = Options::parse(options, Subject::Group, &root)?;

    let ident = &item.ident;
    let name = name.unwrap_or_else(|| LitStr::new(&ident.to_string(), ident.span()));
    let identity = quote!(#root::__identity!(#name));
    let root_at_name = crate::respan(&root, ident.span());
    let definition =
        quote_spanned!(ident.span()=> #root_at_name::GroupDef::__from_type::<Self>(#identity));
    Ok(quote! {
        #item

        impl #root::Group for #ident {
            fn definition() -> #root::GroupDef {
                #definition #calls
            }
        }

        impl #root::Target for #ident {
            fn label(&self) -> #root::Label {
                #root::Label::of_group::<Self>()
            }
        }

        impl #root::GroupTarget for #ident {}

        impl #root::SystemBundle for #ident {
            const TRANSPARENT: bool = true;

            fn add_to(self, builder: #root::ScheduleBuilder) -> #root::ScheduleBuilder {
                #root::SystemBundle::add_to(<Self as #root::Group>::definition(), builder)
            }
        }
    })
}
